from webapp.periodic import Chore

CHORES: list[Chore] = []

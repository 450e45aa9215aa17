"""Who changed models, rules, prices, grades, users and settings, and when."""

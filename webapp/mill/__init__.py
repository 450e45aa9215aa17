"""What holds for the whole mill: its units, currency, and usual rules and prices."""

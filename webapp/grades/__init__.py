"""Rule sets and price lists: their versions, editors and what-ifs. Also the repair list."""

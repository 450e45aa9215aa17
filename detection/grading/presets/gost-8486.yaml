# Each row of limits has one cell for each grade, best first. A "?" marks an unconfirmed limit.
kind: limits
name: gost-8486
title: Based on GOST 8486-86, softwood
source: >-
  Knot limits follow merchants' summaries (wood.appua.com, importex.ru). The standard's own text was not consulted.
  No figures were at hand for pith, compression wood, bark, wane, rot or insect damage, so they are not limited.
grades: ["Select", "1", "2", "3", "4"]
knot_size: across
combine_sides: worse_face
unconfirmed: [combine_sides, classes]

classes:
  live_knot: sound
  dead_knot: dead
  knot_with_crack: dead
  knot: dead
  edge_knot: dead
  small_knot: dead
  missing_knot: loose
  crack: crack
  resin: resin
  marrow: pith
  quartzity: compression_wood
  blue_stain: stain
  wave: ignored
  # Classes that no bundled model finds, for a mill's own models and labels.
  encased_knot: encased
  unsound_knot: unsound
  loose_knot: loose
  bark_pocket: bark
  wane: wane
  stain: stain
  rot: rot
  decay: rot
  insect_damage: insects

criteria:
  - id: sound_knot
    label: sound knot
    measure: size
    types: [sound]
    limits: ["20%", "25%", "33%", "50%", "any"]

  - id: knot_count
    label: knots
    measure: count
    types: [sound, dead, encased, unsound, loose]
    ignore: {types: [sound, dead, encased, unsound, loose], under_percent_of_limit: 50}
    limits: ["2", "3", "4", "4", "any"]

  - id: dead_knot
    label: dead knot
    measure: size
    types: [dead, encased]
    limits: ["12.5%", "20%", "25%", "33%", "50%"]

  - id: dead_knot_count
    label: dead knots
    measure: count
    types: [dead, encased, unsound, loose]
    ignore: {types: [dead, encased, unsound, loose], under_percent_of_limit: 50}
    limits: ["2", "2", "3", "3", "4"]

  - id: rotten_knot
    label: rotten or loose knot
    measure: size
    types: [unsound, loose]
    limits: ["none", "20%", "25%", "33%", "50%"]

  - id: rotten_knot_count
    label: rotten or loose knots
    measure: count
    types: [unsound, loose]
    ignore: {types: [unsound, loose], under_percent_of_limit: 50}
    limits: ["none", "1", "1", "1", "2"]
    note: Half the count of dead knots, rounded down.

  - id: sound_thin_edge_knot
    label: sound edge knot
    measure: size
    types: [sound]
    sides: edges
    thickness_under_mm: 40
    limits: ["33%", "50%", "67%", "any", "any"]

  - id: thin_edge_knot_count
    label: edge knots
    measure: count
    types: [sound, dead, encased, unsound, loose]
    sides: edges
    thickness_under_mm: 40
    ignore: {types: [sound, dead, encased, unsound, loose], under_percent_of_limit: 50}
    limits: ["1", "2", "2", "2", "any"]

  - id: dead_thin_edge_knot
    label: dead edge knot
    measure: size
    types: [dead, encased]
    sides: edges
    thickness_under_mm: 40
    limits: ["25%", "33%", "50%", "any", "any"]

  - id: dead_thin_edge_knot_count
    label: dead edge knots
    measure: count
    types: [dead, encased, unsound, loose]
    sides: edges
    thickness_under_mm: 40
    ignore: {types: [dead, encased, unsound, loose], under_percent_of_limit: 50}
    limits: ["1", "1", "2", "2", "2"]

  - id: rotten_thin_edge_knot
    label: rotten or loose edge knot
    measure: size
    types: [unsound, loose]
    sides: edges
    thickness_under_mm: 40
    limits: ["none", "33%", "50%", "any", "any"]

  - id: rotten_thin_edge_knot_count
    label: rotten or loose edge knots
    measure: count
    types: [unsound, loose]
    sides: edges
    thickness_under_mm: 40
    ignore: {types: [unsound, loose], under_percent_of_limit: 50}
    limits: ["none", "0", "1", "1", "1"]
    note: Half the count of dead knots, rounded down.

  - id: sound_thick_edge_knot
    label: sound edge knot
    measure: size
    types: [sound]
    sides: edges
    thickness_from_mm: 40
    limits: ["25% up to 15 mm", "33%", "50%", "any", "any"]

  - id: thick_edge_knot_count
    label: edge knots
    measure: count
    types: [sound, dead, encased, unsound, loose]
    sides: edges
    thickness_from_mm: 40
    ignore: {types: [sound, dead, encased, unsound, loose], under_percent_of_limit: 50}
    limits: ["2", "2", "3", "3", "any"]

  - id: dead_thick_edge_knot
    label: dead edge knot
    measure: size
    types: [dead, encased]
    sides: edges
    thickness_from_mm: 40
    limits: ["10 mm", "25%", "33%", "67%", "any"]

  - id: dead_thick_edge_knot_count
    label: dead edge knots
    measure: count
    types: [dead, encased, unsound, loose]
    sides: edges
    thickness_from_mm: 40
    ignore: {types: [dead, encased, unsound, loose], under_percent_of_limit: 50}
    limits: ["1", "2", "2", "2", "3"]

  - id: rotten_thick_edge_knot
    label: rotten or loose edge knot
    measure: size
    types: [unsound, loose]
    sides: edges
    thickness_from_mm: 40
    limits: ["none", "25%", "33%", "67%", "any"]

  - id: rotten_thick_edge_knot_count
    label: rotten or loose edge knots
    measure: count
    types: [unsound, loose]
    sides: edges
    thickness_from_mm: 40
    ignore: {types: [unsound, loose], under_percent_of_limit: 50}
    limits: ["none", "1", "1", "1", "1"]
    note: Half the count of dead knots, rounded down.

  - id: cracks
    label: face cracks
    measure: length
    types: [crack]
    limits: ["1/6 ?", "1/4 ?", "1/3 ?", "1/2 ?", "any ?"]
    note: The figures are for shallow cracks. A scan does not show depth, so every crack counts as shallow.

  - id: resin_count
    label: resin pockets
    measure: count
    types: [resin]
    limits: ["1 ?", "2 ?", "4 ?", "any ?", "any ?"]

  - id: stain
    label: stain
    measure: area
    types: [stain]
    limits: ["none ?", "10% ?", "20% ?", "50% ?", "any ?"]

types:
  Spill:
    description: Oil or chemicals leak into the environment.
    roles:
      substance: ''
      source: where it came from
      litres:
        description: how many litres
        type: int
      area: the place polluted
  Evacuation:
    description: People are moved out of a dangerous area.
    roles:
      evacuees:
        description: how many people left
        type: int
      place: ''
      hazard:
        description: the danger
        choices:
        - fire
        - flood
        - volcano
        - storm
        - other
      ordered_by: ''
  Discovery:
    description: Scientists find something new.
    roles:
      finder: ''
      finding: what was found
      site: ''
      journal: where it was published
  CropFailure:
    description: A harvest is ruined. Drought, frost, pests or disease may be to blame.
    roles:
      crop: ''
      region: ''
      cause: ''
      hectares:
        description: area lost in hectares
        type: int
  Earthquake:
    roles:
      magnitude:
        type: float
      location: ''
      dead:
        description: death toll
        type: int
      hurt:
        description: number injured
        type: int
      time: ''

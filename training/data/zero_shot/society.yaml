types:
  Kidnapping:
    description: Someone is taken and held against their will.
    roles:
      victim: ''
      captor: ''
      hostages:
        description: how many were taken
        type: int
      place: ''
      ransom: ''
  Theft:
    description: Property is stolen.
    roles:
      thief: ''
      loot: what was stolen
      owner: ''
      value: what it is worth
  RoadCrash:
    description: Vehicles collide or leave the road.
    roles:
      vehicles: ''
      road: ''
      killed:
        type: int
      injured:
        description: people hurt
        type: int
      cause:
        choices:
        - speed
        - alcohol
        - weather
        - fatigue
  Marriage:
    description: Two people get married.
    roles:
      spouses: ''
      venue: ''
      guests:
        type: int
      date: ''
  Deportation:
    description: A state expels a foreigner.
    roles:
      state: ''
      person: who is expelled
      number:
        description: how many
        type: int
      to: the country they are sent to
  Death:
    description: A person dies.
    roles:
      deceased: ''
      age:
        type: int
      cause: cause of death
      place: ''

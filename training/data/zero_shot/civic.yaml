types:
  Ban:
    description: An authority forbids something.
    roles:
      authority: who bans it
      banned: what is banned
      place: ''
      start_date: ''
  Apology:
    description: A person or organisation says sorry in public.
    roles:
      speaker: who apologises
      recipient: to whom
      offence: what for
  Suspension:
    description: An athlete or official is barred for a time as a punishment.
    roles:
      person: ''
      body: who imposed it
      matches: {description: number of matches, type: int}
      ground: {description: the offence, choices: [doping, violence, betting, abuse, other]}
  Poaching:
    description: Wild animals are killed or captured illegally.
    roles:
      species: ''
      animals: {description: how many animals, type: int}
      suspects: ''
      area: ''

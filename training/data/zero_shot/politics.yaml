types:
  Sanction:
    description: A government imposes sanctions or a ban on a country, firm or person.
    roles:
      imposer: ''
      target: ''
      reason: why
      measure:
        description: what kind of measure
        choices:
        - asset_freeze
        - travel_ban
        - export_ban
  LawPassed:
    description: A parliament approves a bill.
    roles:
      legislature: ''
      law: the bill
      votes_for:
        description: votes in favour
        type: int
      votes_against:
        type: int
  Visit:
    description: A leader travels to another country.
    roles:
      visitor: ''
      host: who receives them
      destination: ''
      date: ''
  Ceasefire:
    description: Warring sides agree to stop fighting.
    roles:
      sides: ''
      mediator: who brokered it
      days:
        description: how many days it lasts
        type: int
  Endorsement:
    roles:
      endorser: who gives support
      candidate: ''
      office: ''

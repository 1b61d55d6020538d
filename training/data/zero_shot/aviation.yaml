types:
  EmergencyLanding:
    description: An aircraft has to land early or divert because of a problem.
    roles:
      airline: ''
      airport: where it landed
      problem: what went wrong
      passengers: {description: people on board, type: int}
      injured: {type: int}
  Cancellation:
    description: Flights or trains are cancelled.
    roles:
      carrier: ''
      services: {description: number of flights or trains cancelled, type: int}
      reason: {choices: [weather, strike, technical_fault, other]}
      when: ''
  RouteLaunch:
    description: An airline starts flying a new route.
    roles:
      airline: ''
      origin: from where
      destination: to where
      start: when it starts

types:
  Strike:
    description: Workers stop work in a dispute.
    roles:
      workers: ''
      employer: ''
      strikers:
        description: how many take part
        type: int
      demand: what they want
  Hire:
    description: Someone is given a job.
    roles:
      person: ''
      role: job title
      employer: ''
      predecessor: who they replace
  PlantOpening:
    description: A company opens a new factory, store or office.
    roles:
      company: ''
      facility: ''
      city: ''
      jobs:
        description: jobs created
        type: int
  WorkInjury:
    description: A worker is hurt or killed on the job.
    roles:
      worker: ''
      employer: ''
      equipment: machine or thing involved
      age:
        description: the worker's age
        type: int
      severity:
        choices:
        - fatal
        - serious
        - minor
  Award:
    description: Someone wins a prize or honour.
    roles:
      winner: ''
      prize: ''
      work: what it was for

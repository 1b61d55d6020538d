types:
  Fine:
    description: A regulator or court orders someone to pay a penalty.
    roles:
      authority: who imposes it
      offender: who must pay
      amount: size of the fine
      violation: what they did wrong
  Sentencing:
    description: A convicted person is given a punishment.
    roles:
      defendant: ''
      years:
        description: years in prison
        type: int
      crime: ''
      judge: the judge or court
      punishment:
        description: type of sentence
        choices:
        - prison
        - probation
        - death
  Settlement:
    description: Parties resolve a legal dispute out of court.
    roles:
      payer: ''
      claimant: who brought the case
      sum: the money paid
      people:
        description: number of claimants
        type: int
  Investigation:
    description: Officials open or carry out an inquiry.
    roles:
      investigator: ''
      subject: who is under investigation
      matter: what is being looked into

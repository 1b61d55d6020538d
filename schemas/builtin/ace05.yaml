description: General news. Type and role names are those of ACE 2005, in TextEE's form.
argument_extent: head
types:
  Acquit:
    parent: JusticeEvent
    description: A court finds a defendant not guilty.
    roles:
      defendant: {description: who is found not guilty, kind: party, identifies: true}
      adjudicator: {description: the judge or court, kind: party}
  Appeal:
    parent: JusticeEvent
    description: A party asks a higher court to review a ruling.
    roles:
      plaintiff: {description: who appeals, kind: party, identifies: true}
      adjudicator: {description: the judge or court, kind: party}
      place: {description: where it happens, kind: place}
  ArrestJail:
    parent: JusticeEvent
    description: The authorities arrest, detain or jail a person.
    roles:
      person: {description: who is arrested or jailed, kind: party, identifies: true}
      agent: {description: who makes the arrest, kind: party}
      place: {description: where it happens, kind: place}
  Attack:
    parent: ConflictEvent
    description: Someone attacks, shoots, bombs or fights people or places. Any physical violence counts, from a stabbing or a clash to an air strike, an invasion or a war.
    roles:
      attacker: {description: who attacks, kind: party}
      target: {description: who or what is attacked, kind: none, identifies: true}
      instrument: {description: the weapon used, kind: none}
      victim: {description: who is harmed, kind: party}
      agent: {description: who else is behind the harm, kind: party}
      place: {description: where it happens, kind: place}
  BeBorn:
    parent: LifeEvent
    description: A person is born.
    roles:
      person: {description: who is born, kind: party, identifies: true}
      place: {description: where it happens, kind: place}
  ChargeIndict:
    parent: JusticeEvent
    description: An authority formally accuses someone of a crime.
    roles:
      defendant: {description: who is charged, kind: party, identifies: true}
      prosecutor: {description: who brings the charge, kind: party}
      adjudicator: {description: the judge or court, kind: party}
      place: {description: where it happens, kind: place}
  Convict:
    parent: JusticeEvent
    description: A court finds a defendant guilty.
    roles:
      defendant: {description: who is found guilty, kind: party, identifies: true}
      adjudicator: {description: the judge or court, kind: party}
      place: {description: where it happens, kind: place}
  DeclareBankruptcy:
    parent: BusinessEvent
    description: An organisation or person seeks legal protection from debts that it cannot pay.
    roles:
      org: {description: who goes bankrupt, kind: party, identifies: true}
      place: {description: where it happens, kind: place}
  Demonstrate:
    parent: ConflictEvent
    description: People gather in public to protest, march or riot. A rally, a sit-in or a strike counts too.
    roles:
      entity: {description: who demonstrates, kind: party}
      place: {description: where it happens, kind: place, identifies: true}
  Die:
    parent: LifeEvent
    description: A person dies or is killed. Any death counts, by murder, execution, suicide, accident or illness.
    roles:
      victim: {description: who dies, kind: party, identifies: true}
      agent: {description: who the killer is, kind: party}
      instrument: {description: the weapon or means, kind: none}
      person: {description: another person involved in the death, kind: party}
      place: {description: where it happens, kind: place}
  Divorce:
    parent: LifeEvent
    description: A married couple legally end their marriage.
    roles:
      person: {description: who divorces, kind: party, identifies: true}
      place: {description: where it happens, kind: place}
  Elect:
    parent: PersonnelEvent
    description: A candidate wins an election.
    roles:
      person: {description: who is elected, kind: party, identifies: true}
      entity: {description: who votes, kind: party}
      place: {description: where it happens, kind: place}
  EndOrg:
    parent: BusinessEvent
    description: An organisation closes or ceases to exist.
    roles:
      org: {description: the organisation that ends, kind: party, identifies: true}
      place: {description: where it happens, kind: place}
  EndPosition:
    parent: PersonnelEvent
    description: A person leaves a job or office, by resigning, retiring or being dismissed.
    roles:
      person: {description: who leaves the post, kind: party, identifies: true}
      entity: {description: the employer, kind: party}
      place: {description: where it happens, kind: place}
  Execute:
    parent: JusticeEvent
    description: The state puts a person to death as a punishment.
    roles:
      person: {description: who is executed, kind: party, identifies: true}
      agent: {description: who carries out the execution, kind: party}
      place: {description: where it happens, kind: place}
  Extradite:
    parent: JusticeEvent
    description: One state hands a person over to another for trial or punishment.
    roles:
      person: {description: who is extradited, kind: party, identifies: true}
      agent: {description: the authority that extradites, kind: party}
      origin: {description: where the person is sent from, kind: place}
      destination: {description: where the person is sent, kind: place}
  Fine:
    parent: JusticeEvent
    description: A court or authority orders someone to pay money as a punishment.
    roles:
      entity: {description: who is fined, kind: party, identifies: true}
      adjudicator: {description: who imposes the fine, kind: party}
      place: {description: where it happens, kind: place}
  Injure:
    parent: LifeEvent
    description: A person is physically hurt or wounded.
    roles:
      victim: {description: who is hurt, kind: party, identifies: true}
      agent: {description: who causes the injury, kind: party}
      instrument: {description: the weapon or means, kind: none}
      place: {description: where it happens, kind: place}
  Marry:
    parent: LifeEvent
    description: Two people marry.
    roles:
      person: {description: who marries, kind: party, identifies: true}
      place: {description: where it happens, kind: place}
  Meet:
    parent: ContactEvent
    description: People meet face to face for talks. A summit, a conference or a visit to someone counts too.
    roles:
      entity: {description: who meets, kind: party, identifies: false}
      place: {description: where it happens, kind: place}
  MergeOrg:
    parent: BusinessEvent
    description: Two or more organisations join to form one.
    roles:
      org: {description: the organisations that merge, kind: party, identifies: true}
  Nominate:
    parent: PersonnelEvent
    description: A person is put forward for a post.
    roles:
      person: {description: who is nominated, kind: party, identifies: true}
      agent: {description: who nominates, kind: party}
  Pardon:
    parent: JusticeEvent
    description: A head of state or other authority lifts a person's sentence.
    roles:
      defendant: {description: who is pardoned, kind: party, identifies: true}
      adjudicator: {description: who grants the pardon, kind: party}
      place: {description: where it happens, kind: place}
  PhoneWrite:
    parent: ContactEvent
    description: Someone phones, writes to or messages another person.
    roles:
      entity: {description: who communicates, kind: party, identifies: false}
      place: {description: where it happens, kind: place}
  ReleaseParole:
    parent: JusticeEvent
    description: An authority frees a person from custody.
    roles:
      person: {description: who is freed, kind: party, identifies: true}
      entity: {description: who frees the person, kind: party}
      place: {description: where it happens, kind: place}
  Sentence:
    parent: JusticeEvent
    description: A court sets the punishment of someone found guilty.
    roles:
      defendant: {description: who is sentenced, kind: party, identifies: true}
      adjudicator: {description: the judge or court, kind: party}
      place: {description: where it happens, kind: place}
  StartOrg:
    parent: BusinessEvent
    description: A new organisation is founded.
    roles:
      org: {description: the organisation that is founded, kind: party, identifies: true}
      agent: {description: who founds it, kind: party}
      place: {description: where it happens, kind: place}
  StartPosition:
    parent: PersonnelEvent
    description: A person is hired or takes up a job or office.
    roles:
      person: {description: who takes the post, kind: party, identifies: true}
      entity: {description: the employer, kind: party}
      place: {description: where it happens, kind: place}
  Sue:
    parent: JusticeEvent
    description: Someone starts a court case against another party.
    roles:
      defendant: {description: who is sued, kind: party, identifies: true}
      plaintiff: {description: who sues, kind: party}
      adjudicator: {description: the judge or court, kind: party}
      place: {description: where it happens, kind: place}
  TransferMoney:
    parent: TransactionEvent
    description: Someone pays, gives, lends or borrows money. Funding and donations count, and buying something does not.
    roles:
      recipient: {description: who receives the money, kind: party, identifies: true}
      giver: {description: who gives the money, kind: party}
      beneficiary: {description: who else benefits, kind: party}
      place: {description: where it happens, kind: place}
  TransferOwnership:
    parent: TransactionEvent
    description: Goods, property or a company are bought, sold or handed over.
    roles:
      artifact: {description: what changes hands, kind: none, identifies: true}
      buyer: {description: who acquires it, kind: party}
      seller: {description: who gives it up, kind: party}
      beneficiary: {description: who else benefits, kind: party}
      place: {description: where it happens, kind: place}
  Transport:
    parent: MovementEvent
    description: People or goods travel or are moved from one place to another. They may leave, arrive, return, flee, visit a place or be sent there.
    roles:
      artifact: {description: who travels or is moved, kind: none, identifies: true}
      agent: {description: who sends or carries them, kind: party}
      vehicle: {description: the vehicle used, kind: none}
      origin: {description: where they come from, kind: place}
      destination: {description: where they go to, kind: place}
      victim: {description: who is harmed on the way, kind: party}
      place: {description: where it happens, kind: place}
  TrialHearing:
    parent: JusticeEvent
    description: A court tries a defendant or holds a hearing.
    roles:
      defendant: {description: who is tried, kind: party, identifies: true}
      prosecutor: {description: who prosecutes, kind: party}
      adjudicator: {description: the judge or court, kind: party}
      place: {description: where it happens, kind: place}

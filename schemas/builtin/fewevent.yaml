description: A hundred general types without roles. The names are those of FewEvent (Deng et al., 2020).
types:
  Abortion:
    parent: LifeEvent
    description: A pregnancy is ended before birth.
  Acquit:
    parent: JusticeEvent
    description: A court finds a defendant not guilty.
  Appeal:
    parent: JusticeEvent
    description: A party asks a higher court to review a ruling.
  Appointment:
    parent: PeopleEvent
    description: A person is officially named to a public office or position.
  ArrestJail:
    parent: JusticeEvent
    description: Police or another authority arrest, detain or imprison a person.
  Artifact:
    parent: ManufactureEvent
    description: Something is made, built or manufactured.
  Attack:
    parent: ConflictEvent
    description: Someone uses physical violence against people or things, as in fighting, shooting, bombing or war.
  BeBorn:
    parent: LifeEvent
    description: A person is born.
  Broadcast:
    parent: ContactEvent
    description: Someone announces something to the public, one way, as on radio or television.
  ChargeIndict:
    parent: JusticeEvent
    description: An authority formally accuses someone of a crime.
  ClosingCeremony:
    parent: OlympicsEvent
    description: A ceremony ends an Olympic Games.
  Collaboration:
    parent: BusinessEvent
    description: Companies or people work together on a venture.
  Compose:
    parent: MusicEvent
    description: Someone writes a piece of music.
  Contact:
    description: People communicate, by a means that is not stated.
  Convict:
    parent: JusticeEvent
    description: A court finds a defendant guilty.
  Correspondence:
    parent: ContactEvent
    description: People who are apart exchange messages with each other.
  Dance:
    parent: MusicEvent
    description: Someone dances.
  DeclareBankruptcy:
    parent: BusinessEvent
    description: An organisation or person seeks legal protection from debts that it cannot pay.
  Demonstrate:
    parent: ConflictEvent
    description: People gather in public to protest or make demands, as in a march, rally, strike or riot.
  Demotion:
    parent: PersonnelEvent
    description: An employee is moved to a lower rank.
  Deposit:
    parent: TransactionEvent
    description: Money is paid into an account or left as security.
  Die:
    parent: LifeEvent
    description: A person dies or is killed.
  DivisionOfLabour:
    parent: OrganizationEvent
    description: Work is shared out among people or units.
  Divorce:
    parent: LifeEvent
    description: A married couple legally end their marriage.
  Driving:
    parent: MovementEvent
    description: Someone drives a vehicle.
  DubbingPerformance:
    parent: FilmEvent
    description: An actor lends a voice to a film or dubs it into another language.
  EMail:
    parent: ContactEvent
    description: Someone sends or receives electronic mail.
  Education:
    description: A person studies at, attends or graduates from a school or university.
  Elect:
    parent: PersonnelEvent
    description: A candidate wins an election.
  Employment:
    parent: BusinessEvent
    description: An employer gives someone work.
  EmploymentTenure:
    parent: BusinessEvent
    description: A person holds a job at a company for a period.
  EndOrg:
    parent: BusinessEvent
    description: An organisation closes or ceases to exist.
  EndPosition:
    parent: PersonnelEvent
    description: A person leaves a job or office, by resigning, retiring or being dismissed.
  Execute:
    parent: JusticeEvent
    description: The state puts a person to death as a punishment.
  Extradite:
    parent: JusticeEvent
    description: One state hands a person over to another for trial or punishment.
  FairPlay:
    parent: SportsEvent
    description: An athlete or team shows, or is honoured for, sporting conduct.
  FilmCrewGig:
    parent: FilmEvent
    description: A person works on a film's crew.
  FilmDistribution:
    parent: FilmEvent
    description: A film is released or distributed.
  FilmFestival:
    parent: FilmEvent
    description: A film festival is held, or a film is shown at one.
  FilmProduction:
    parent: FilmEvent
    description: A film is shot or produced.
  Financing:
    parent: BusinessEvent
    description: A business raises money or is given funds.
  Fine:
    parent: JusticeEvent
    description: A court or authority orders someone to pay money as a punishment.
  GrapeVarietyComposition:
    parent: WineEvent
    description: A wine is made or blended from certain grape varieties.
  GroupMembership:
    parent: MusicEvent
    description: A musician joins or belongs to a band.
  Homesick:
    parent: LifeEvent
    description: Someone longs for home.
  Injure:
    parent: LifeEvent
    description: A person is physically hurt or wounded.
  Investment:
    parent: BusinessEvent
    description: Someone puts money into a business or asset for a return.
  Layoff:
    parent: BusinessEvent
    description: An employer cuts jobs.
  Leadership:
    parent: OrganizationEvent
    description: A person heads an organisation.
  LeanManufacturing:
    parent: ManufactureEvent
    description: A producer cuts waste out of its way of working.
  LetterCommunication:
    parent: ContactEvent
    description: Someone writes, sends or receives a letter.
  Marry:
    parent: LifeEvent
    description: Two people marry.
  Meet:
    parent: ContactEvent
    description: People come together in one place to talk, as in a meeting, visit or summit.
  MergeOrg:
    parent: BusinessEvent
    description: Two or more organisations join to form one.
  MilitaryCommand:
    parent: MilitaryEvent
    description: An officer commands a military unit or operation.
  MilitaryService:
    parent: MilitaryEvent
    description: A person serves in the armed forces.
  MoneyLaundering:
    parent: TransactionEvent
    description: Someone hides where illegally gained money came from.
  Nominate:
    parent: PersonnelEvent
    description: A person is put forward for a post.
  OlympicAthleteAffiliation:
    parent: OlympicsEvent
    description: An athlete competes for a country at the Olympic Games.
  OlympicMedalHonor:
    parent: OlympicsEvent
    description: An athlete or team wins an Olympic medal.
  OnlineChat:
    parent: ContactEvent
    description: People talk by text over the internet.
  OpeningCeremony:
    parent: OlympicsEvent
    description: A ceremony opens an Olympic Games.
  OrgCommunication:
    parent: OrganizationEvent
    description: Organisations, or the parts of one, exchange information.
  OrganizationBoardMembership:
    parent: OrganizationEvent
    description: A person sits on an organisation's board.
  Pardon:
    parent: JusticeEvent
    description: A head of state or other authority lifts a person's sentence.
  Parking:
    parent: MovementEvent
    description: Someone parks a vehicle.
  PerformanceAppraisal:
    parent: PersonnelEvent
    description: An employee's work is assessed.
  PhoneWrite:
    parent: ContactEvent
    description: People communicate at a distance, by telephone, letter or message.
  PlaceLived:
    parent: PeopleEvent
    description: A person lives in or settles in a place.
  Pregnancy:
    parent: LifeEvent
    description: A woman is or becomes pregnant.
  ProjectParticipation:
    parent: ProjectsEvent
    description: A person or organisation takes part in a project.
  Promotion:
    parent: PersonnelEvent
    description: An employee is raised to a higher rank.
  RecruitTraining:
    parent: MilitaryEvent
    description: New soldiers are trained.
  Recruitment:
    parent: MilitaryEvent
    description: The armed forces enlist people.
  ReleaseParole:
    parent: JusticeEvent
    description: An authority frees a person from custody.
  Resignation:
    parent: PersonnelEvent
    description: A person chooses to give up a post.
  Riot:
    parent: ConflictEvent
    description: A crowd turns violent in public.
  SelfImmolation:
    parent: ConflictEvent
    description: A person sets fire to their own body, usually in protest.
  Sentence:
    parent: JusticeEvent
    description: A court sets the punishment of someone found guilty.
  Sick:
    parent: LifeEvent
    description: A person is or falls ill.
  Sing:
    parent: MusicEvent
    description: Someone sings.
  Sponsorship:
    parent: BusinessEvent
    description: A business pays to support an event, team or person.
  SportsTeamRoster:
    parent: SportsEvent
    description: An athlete plays for or signs with a team.
  SportsTeamSeasonRecord:
    parent: SportsEvent
    description: A team ends a season with a certain record or rank.
  StartOrg:
    parent: BusinessEvent
    description: A new organisation is founded.
  StartPosition:
    parent: PersonnelEvent
    description: A person is hired or takes up a job or office.
  StartSubsidiary:
    parent: BusinessEvent
    description: A company sets up a subsidiary or branch.
  Sue:
    parent: JusticeEvent
    description: Someone starts a court case against another party.
  Tournament:
    parent: SportsEvent
    description: A sports competition is held, or someone competes in it.
  TrackContribution:
    parent: MusicEvent
    description: A musician performs on or contributes to a recording.
  Transaction:
    description: Something of value changes hands, and it is not clear whether it is money or goods.
  TransferMoney:
    parent: TransactionEvent
    description: Money is paid, given, lent or donated, other than to buy something.
  TransferOwnership:
    parent: TransactionEvent
    description: Goods, property or a company are bought, sold or handed over.
  Transport:
    parent: MovementEvent
    description: People, vehicles or goods travel or are moved from one place to another.
  TransportArtifact:
    parent: MovementEvent
    description: Goods or equipment are moved from one place to another.
  Transportperson:
    parent: MovementEvent
    description: People move or are taken from one place to another.
  Travel:
    parent: LifeEvent
    description: A person goes on a trip.
  TrialHearing:
    parent: JusticeEvent
    description: A court tries a defendant or holds a hearing.
  VideoChat:
    parent: ContactEvent
    description: People talk by video call.
  VoiceMail:
    parent: ContactEvent
    description: Someone leaves or hears a recorded voice message.

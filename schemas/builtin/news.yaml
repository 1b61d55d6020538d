description: Twelve everyday kinds of news.
types:
  Attack:
    description: Someone uses physical violence or weapons against people or property, as in a shooting, bombing or air strike.
    roles:
      attacker: {description: who attacked, kind: party}
      target: {description: who or what was attacked, identifies: true, kind: none}
      weapon: the weapon used
      killed: &killed {description: how many people died, kind: count}
      injured: &injured {description: how many people were hurt, kind: count}
      place: &site {description: where it happened, kind: place, identifies: true}
      time: &time {description: when it happened, kind: time}
  Protest:
    description: People gather, march or go on strike to demand or oppose something.
    roles:
      protesters: {description: who protested, kind: party}
      cause: what they demand or oppose
      size: {description: how many people took part, kind: count}
      place: *site
      time: *time
  Arrest:
    description: Police or another authority take a person into custody.
    roles:
      suspect: {description: who was arrested, kind: party, identifies: true}
      authority: {description: who made the arrest, kind: party}
      offence: the crime that the person is suspected of
      place: &place {description: where it happened, kind: place}
      time: *time
  Lawsuit:
    description: Someone sues or brings a legal case against a person or organisation.
    roles:
      plaintiff: {description: who sues, kind: party, identifies: true}
      defendant: {description: who is sued, kind: party, identifies: true}
      claim: what the defendant is said to have done
      damages: {description: the money sought, kind: amount}
      court: {description: the court that hears the case, kind: party}
      time: *time
  Acquisition:
    description: A company buys, takes over or merges with another company, or agrees to.
    roles:
      buyer: {description: who buys, kind: party, identifies: true}
      acquired: {description: the company that is bought, kind: party, identifies: true}
      seller: {description: who sells it, kind: party}
      price: {description: the money paid, kind: amount}
      time: *time
  Funding:
    description: A company or project raises money from investors.
    roles:
      company: {description: who raises the money, kind: party, identifies: true}
      investor: {description: who provides the money, kind: party}
      amount: {description: the money raised, kind: amount}
      time: *time
  Layoff:
    description: An employer cuts jobs or dismisses a group of workers.
    roles:
      company: {description: the employer that cuts the jobs, kind: party, identifies: true}
      jobs: {description: how many jobs are cut, kind: count}
      place: *place
      time: *time
  Bankruptcy:
    description: A company declares that it cannot pay its debts, or files for protection from its creditors.
    roles:
      company: {description: who is bankrupt, kind: party, identifies: true}
      debt: {description: the money owed, kind: amount}
      time: *time
  LeadershipChange:
    description: A person is appointed to a leading post, or resigns or is removed from one.
    roles:
      person: {description: who takes or leaves the post, kind: party, identifies: true}
      position: the title of the post
      organization: {description: the company or body that the post belongs to, kind: party, identifies: true}
      time: *time
  Election:
    description: Voters choose a person or party for public office.
    roles:
      winner: {description: who was elected, kind: party, identifies: true}
      office: the office that was voted on
      place: *site
      time: *time
  Disaster:
    description: An earthquake, flood, storm, fire, crash or other large accident causes harm.
    roles:
      hazard: the kind or name of the disaster
      killed: *killed
      injured: *injured
      damage: what was destroyed or damaged
      place: *site
      time: *time
  Cyberattack:
    description: Hackers break into, disrupt or steal data from computer systems.
    roles:
      attacker: {description: who carried out the attack, kind: party}
      victim: {description: who was attacked, kind: party, identifies: true}
      data: the data that was stolen or locked
      ransom: {description: the money demanded, kind: amount}
      time: *time

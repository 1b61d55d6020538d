description: Twelve everyday kinds of news.
types:
  Attack:
    description: Someone is attacked with weapons or physical violence. A shooting, stabbing, bombing or airstrike counts.
    roles:
      attacker: {description: who attacked, kind: party}
      target: {description: what the target of the attack was, identifies: true, kind: none}
      weapon: what weapon was used
      killed: &killed {description: how many people were killed, kind: count}
      injured: &injured {description: how many people were injured, kind: count}
      place: &site {description: where it happened, kind: place, identifies: true}
      time: &time {description: when it happened, kind: time}
  Protest:
    description: A crowd protests, marches or goes on strike. A rally, demonstration or walkout counts.
    roles:
      protesters: {description: who protested, kind: party}
      cause: what they demand or oppose
      size: {description: how many people took part, kind: count}
      place: *site
      time: *time
  Arrest:
    description: Someone is arrested or detained.
    roles:
      suspect: {description: who was arrested, kind: party, identifies: true}
      authority: {description: who made the arrest, kind: party}
      offence: what crime the person is suspected of
      place: &place {description: where it happened, kind: place}
      time: *time
  Lawsuit:
    description: Someone sues or files a lawsuit against a person or organisation.
    roles:
      plaintiff: {description: who sues, kind: party, identifies: true}
      defendant: {description: who is sued, kind: party, identifies: true}
      claim: what the defendant is said to have done
      damages: {description: how much money is sought, kind: amount}
      court: {description: which court hears the case, kind: party}
      time: *time
  Acquisition:
    description: A company buys, acquires or merges with another company. An agreed takeover counts.
    roles:
      buyer: {description: who buys, kind: party, identifies: true}
      acquired: {description: which company is bought, kind: party, identifies: true}
      seller: {description: who sells it, kind: party}
      price: {description: how much money is paid, kind: amount}
      time: *time
  Funding:
    description: A company or project raises money from investors.
    roles:
      company: {description: who received the funding, kind: party, identifies: true}
      investor: {description: who invested, kind: party}
      amount: {description: how much money is raised, kind: amount}
      time: *time
  Layoff:
    description: An employer cuts jobs or lays off workers. Staff are laid off or made redundant.
    roles:
      company: {description: which company laid off workers or cut jobs, kind: party, identifies: true}
      jobs: {description: how many jobs are cut, kind: count}
      place: *place
      time: *time
  Bankruptcy:
    description: A company goes bankrupt or becomes insolvent. Filing for protection from creditors counts.
    roles:
      company: {description: who is bankrupt, kind: party, identifies: true}
      debt: {description: how much money is owed, kind: amount}
      time: *time
  LeadershipChange:
    description: A leader is appointed, resigns or is dismissed. A chief executive, minister or other head is named, replaced or steps down.
    examples: [The minister resigned after the vote., The board ousted its chairman.]
    roles:
      person: {description: who resigned or was appointed, kind: party, identifies: true}
      position: what the job title is
      organization: {description: which company or body it is, kind: party, identifies: true}
      time: *time
  Election:
    description: A person or party is elected to public office. Winning an election counts.
    roles:
      winner: {description: who was elected, kind: party, identifies: true}
      office: what office the winner was elected to
      place: *site
      time: *time
  Disaster:
    description: An earthquake, flood, storm, fire, explosion or crash causes harm.
    roles:
      hazard: what kind of disaster it was
      killed: *killed
      injured: *injured
      damage: what was destroyed or damaged
      place: *site
      time: *time
  Cyberattack:
    description: Computer systems are hacked or breached, or data is stolen from them. Someone stole records or used ransomware.
    roles:
      attacker: {description: who carried out the attack, kind: party}
      victim: {description: which organisation was hacked, kind: party, identifies: true}
      data: what data was stolen or locked
      ransom: {description: how much money was demanded, kind: amount}
      time: *time

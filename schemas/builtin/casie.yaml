description: Cybersecurity news. Type and role names are those of CASIE (Satyapanich, Ferraro and Finin, 2020).
trigger_extent: phrase
types:
  Databreach:
    parent: AttackEvent
    description: An attacker steals, leaks or accesses private data. The system is hacked, breached or compromised, and the data may be exposed, copied or published.
    roles:
      attacker: &attacker {description: who carried out the attack, kind: party}
      victim: &victim {description: "the person, organisation or system that was attacked", kind: party, identifies: true}
      compromised_data: the kind of data that was stolen or exposed
      number_of_data: {description: how many records or files were affected, kind: count}
      number_of_victim: {description: how many people or organisations were affected, kind: count}
      attack_pattern: &pattern how the attack was carried out
      tool: &tool the malware, file or website that the attacker used
      purpose: &purpose what the attacker wanted to achieve
      damage_amount: &damage {description: the money that the victim lost, kind: amount}
      place: &place {description: where it happened, kind: place}
      time: &time {description: when it happened, kind: time}
  Phishing:
    parent: AttackEvent
    description: A scammer tricks people with fake emails or websites. The scam impersonates or pretends to be someone they trust, to lure them into giving up information or opening something harmful.
    roles:
      attacker: *attacker
      victim: *victim
      trusted_entity: the person, organisation or thing that the attacker imitates
      attack_pattern: *pattern
      tool: *tool
      purpose: *purpose
      damage_amount: *damage
      place: *place
      time: *time
  Ransom:
    parent: AttackEvent
    description: An attacker uses ransomware or extortion to demand a ransom, or a victim pays it. The ransomware attack itself counts.
    roles:
      attacker: *attacker
      victim: *victim
      price: {description: the ransom that was demanded or paid, kind: amount}
      payment_method: how the ransom is to be paid
      attack_pattern: *pattern
      tool: *tool
      damage_amount: *damage
      place: *place
      time: *time
  DiscoverVulnerability:
    parent: VulnerabilityRelatedEvent
    description: Someone discovers, reports or discloses a security vulnerability. It also counts when a flaw is revealed to affect a product, or to be exploitable.
    roles:
      discoverer: {description: who found or reported the weakness, kind: party}
      vulnerability: &weakness the words that name the weakness
      cve: &cve {description: the CVE identifier of the weakness, kind: identifier, identifies: true}
      vulnerable_system: &system {description: the product or device that has the weakness, identifies: true}
      vulnerable_system_version: &version the versions that have the weakness
      vulnerable_system_owner: {description: who makes or owns the affected product, kind: party}
      capabilities: what the weakness lets an attacker do
      supported_platform: &platform the operating system or platform that the product runs on
      time: *time
  PatchVulnerability:
    parent: VulnerabilityRelatedEvent
    description: A vendor fixes a security vulnerability or releases a patch or update. It also counts when the flaw is addressed or resolved, or users install the update.
    roles:
      releaser: {description: who released the fix, kind: party}
      patch: the words that name the fix or update
      patch_number: {description: the version or number of the fix, kind: identifier}
      vulnerability: *weakness
      cve: *cve
      vulnerable_system: *system
      vulnerable_system_version: *version
      issues_addressed: what the fix changes or prevents
      supported_platform: *platform
      time: *time

description: Cybersecurity news. Type and role names are those of CASIE (Satyapanich, Ferraro and Finin, 2020).
trigger_extent: phrase
types:
  Databreach:
    parent: AttackEvent
    description: An attacker steals, leaks or accesses private data. The system is hacked, breached or compromised, and the data may be exposed, copied or published.
    roles:
      attacker: &attacker {description: who carried out the attack, kind: party}
      victim: &victim {description: "who was attacked or targeted", kind: party, identifies: true}
      compromised_data: what data or information was stolen or exposed
      number_of_data: {description: how many records or files were affected, kind: count}
      number_of_victim: {description: how many people or organisations were affected, kind: count}
      attack_pattern: &pattern how the attack was carried out
      tool: &tool what malware, email, file or website the attacker used
      purpose: &purpose what the attacker wanted to achieve
      damage_amount: &damage {description: how much money the victim lost, kind: amount}
      place: &place {description: where it happened, kind: place}
      time: &time {description: when it happened, kind: time}
  Phishing:
    parent: AttackEvent
    description: A scammer tricks people with fake emails or websites. The scam impersonates or pretends to be someone they trust, to lure them into giving up information or opening something harmful.
    roles:
      attacker: *attacker
      victim: *victim
      trusted_entity: who or what the attacker pretends to be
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
      price: {description: how much ransom was demanded or paid, kind: amount}
      payment_method: what currency or payment method the ransom is paid in
      attack_pattern: *pattern
      tool: *tool
      damage_amount: *damage
      place: *place
      time: *time
  DiscoverVulnerability:
    parent: VulnerabilityRelatedEvent
    description: Someone discovers, reports or discloses a security vulnerability. It also counts when a flaw is revealed to affect a product, or to be exploitable.
    roles:
      discoverer: {description: who found or reported it, kind: party}
      vulnerability: &weakness what vulnerability, flaw, bug or issue it is
      cve: &cve {description: the CVE identifier of the vulnerability, kind: identifier, identifies: true}
      vulnerable_system: &system {description: "what software, product or device is affected", identifies: true}
      vulnerable_system_version: &version which versions are affected
      vulnerable_system_owner: {description: who makes or owns the affected product, kind: party}
      capabilities: what the vulnerability lets an attacker do
      supported_platform: &platform the operating system or platform that the product runs on
      time: *time
  PatchVulnerability:
    parent: VulnerabilityRelatedEvent
    description: A vendor fixes a security vulnerability or releases a patch or update. It also counts when the flaw is addressed or resolved, or users install the update.
    roles:
      releaser: {description: who fixed it or released the patch, kind: party}
      patch: what patch, fix or update was released
      patch_number: {description: the version or number of the fix, kind: identifier}
      vulnerability: *weakness
      cve: *cve
      vulnerable_system: *system
      vulnerable_system_version: *version
      issues_addressed: what the fix changes or prevents
      supported_platform: *platform
      time: *time

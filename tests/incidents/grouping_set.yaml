# Invented articles that guard grouping. The weights are not fitted on them.
# Each has its happening, the day on which it was published, its headline, and its text with the events marked.
casie:
  - - cards
    - 0
    - Wexmoor Books admits theft of customers' card details
    - >-
      Hackers [Databreach stole] the {compromised_data payment card details} of {number_of_victim 86,000} customers from
      {victim Wexmoor Books}, the bookseller said on Monday. Malware had sat on tills in 41 shops across Yorkshire since the
      autumn. Founder Priya Tamsin said that every till had been replaced, and that card issuers had been alerted.
      Customers who paid with a phone are thought to be safe.
  - - cards
    - 1
    - Till malware hits bookshop chain
    - >-
      {victim Wexmoor Books} has been [Databreach breached] by criminals who planted malware on its tills and copied
      {compromised_data card details}. Some {number_of_victim 86,000} shoppers are affected. The Yorkshire chain has 41 branches.
      Priya Tamsin, who started it in 1998, told reporters that she was mortified.
  - - cards
    - 3
    - null
    - "{victim Wexmoor Books Ltd} was [Databreach hacked], and {compromised_data card details} were taken."
  - - payroll
    - 22
    - Second leak at Wexmoor Books exposes staff
    - >-
      Hackers [Databreach stole] the {compromised_data payslips and passports} of {number_of_victim 640} employees from
      {victim Wexmoor Books}, the bookseller said on Tuesday. A manager had been tricked into sharing a folder with an impostor.
      Founder Priya Tamsin said that staff would be offered identity insurance. Their union has asked for a meeting with
      the board.
  - - cards
    - 385
    - Wexmoor Books fined over infected tills
    - >-
      The privacy watchdog has fined {victim Wexmoor Books} £900,000 over a [Databreach breach] in {time February 2025} that
      exposed the {compromised_data card details} of {number_of_victim 86,000} customers. Its commissioner said that the
      firm had run obsolete software and dismissed two warnings from its own auditors. An appeal is possible within a month.
  - - template-1
    - 2
    - Notice of data breach
    - >-
      {victim Larkfield Clinic} is notifying patients that an unauthorised party [Databreach accessed]
      {compromised_data health records} held by a billing contractor. We take the privacy of your information seriously, and
      have engaged a forensic firm. Complimentary credit monitoring is available through our toll-free helpline.
  - - template-2
    - 2
    - Notice of data breach
    - >-
      {victim Bramwell Clinic} is notifying patients that an unauthorised party [Databreach accessed]
      {compromised_data health records} held by a billing contractor. We take the privacy of your information seriously, and
      have engaged a forensic firm. Complimentary credit monitoring is available through our toll-free helpline.
  - - lower-case
    - 5
    - null
    - Shoe brand {victim zumelo} said that criminals [Databreach stole] its customers' {compromised_data addresses}.
  - - lower-case
    - 6
    - null
    - Shoppers are being warned after {victim zumelo} said that its help desk was [Databreach breached].
  - - flaw-1
    - 0
    - null
    - Researchers [DiscoverVulnerability found] {cve CVE-2026-30412} in {vulnerable_system Ombra Gateway}.
  - - flaw-2
    - 0
    - null
    - Researchers [DiscoverVulnerability found] {cve CVE-2026-30977} in {vulnerable_system Ombra Gateway}.
  - - flaw-1
    - 45
    - null
    - A student [DiscoverVulnerability discovered] that {cve CVE-2026-30412} also affects {vulnerable_system older modems}.
news:
  - - takeover
    - 0
    - Halcyra to buy Pentworth Robotics for $740 million
    - >-
      {buyer Halcyra} said on Monday that it has [Acquisition acquired] {acquired Pentworth Robotics} for {price $740 million}
      in cash, adding warehouse robots to its conveyor business. Pentworth employs 900 people in Dayton. Analysts had
      expected a higher price after last year's bidding war for a competitor.
  - - takeover
    - 1
    - null
    - Conveyor maker {buyer Halcyra} has [Acquisition bought] {acquired Pentworth}, which builds warehouse robots in Dayton.
  - - other-takeover
    - 2
    - null
    - Conveyor maker {buyer Halcyra} has [Acquisition bought] {acquired Stenlow Sensors}, which builds scanners in Dayton.
  - - suit
    - 0
    - null
    - "{plaintiff Orlan Chips} [Lawsuit sued] {defendant Vexa Devices} over {claim memory patents}."
  - - countersuit
    - 9
    - null
    - "{plaintiff Vexa Devices} [Lawsuit sued] {defendant Orlan Chips} over {claim memory patents}."
  - - strike-1
    - 0
    - null
    - An [Attack airstrike] on a market in {place Qarmiya} killed {killed 14} people.
  - - strike-2
    - 2
    - null
    - An [Attack airstrike] on a school in {place Qarmiya} killed {killed six} people.
  - - strike-3
    - 5
    - null
    - An [Attack airstrike] in {place Qarmiya} killed {killed 31} people.
  - - strike-4
    - 70
    - null
    - An [Attack airstrike] on a fuel depot in {place Qarmiya} has left {killed 14} people dead.
  - - arrest-1
    - 0
    - null
    - After a shooting in Dravenna, the {suspect gunman} was [Arrest arrested].
  - - arrest-2
    - 1
    - null
    - After a robbery in Holmsund, the {suspect gunman} was [Arrest arrested].
  - - cyclone
    - 0
    - Cyclone Ilvana batters Port Averil
    - >-
      {hazard Cyclone Ilvana} [Disaster struck] {place Port Averil} on {time Sunday}, killing {killed nine} people and tearing
      the roofs off hundreds of homes. Gusts reached 210 kilometres an hour. Governor Teo Marlan declared an emergency, and
      the navy sent two ships with drinking water to the outer Selk islands.
  - - cyclone
    - 2
    - Toll rises as navy reaches Selk islands
    - >-
      The toll from {hazard Cyclone Ilvana}, which [Disaster hit] {place Port Averil} on {time Sunday}, has risen to {killed 26}.
      Navy ships reached the Selk islands overnight and found whole villages flattened, governor Teo Marlan said. Drinking
      water is running short, and doctors fear an outbreak of cholera.
  - - primary-1
    - 0
    - null
    - "{winner Hedda Solvang} [Election wins] the Progress party's leadership ballot in {place Ostmark}."
  - - primary-2
    - 3
    - null
    - "{winner Hedda Solvang} [Election wins] the Progress party's leadership ballot in {place Tarvale}."

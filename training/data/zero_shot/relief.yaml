types:
  Rescue:
    description: People in danger are brought to safety.
    roles:
      rescuer: ''
      rescued: who was saved
      count: {description: how many were saved, type: int}
      location: ''
  AidDelivery:
    description: Humanitarian supplies reach people in need.
    roles:
      provider: who sends the aid
      supplies: ''
      recipients: ''
      trucks: {description: number of trucks, type: int}
      transport: {description: how it got there, choices: [road, air, sea]}
  Displacement:
    description: People flee their homes.
    roles:
      people: {description: number of people who fled, type: int}
      origin: the place they left
      destination: ''
      cause: what they are fleeing

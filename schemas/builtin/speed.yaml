description: Epidemics in social media. Type names are those of SPEED.
types:
  Infect: A particular person or group catches a disease or tests positive for it.
  Spread: A disease spreads through a population or reaches a new area.
  Symptom: Someone shows a sign of illness, such as a fever or a cough.
  Prevent: Someone acts to avoid infection, as by vaccination or wearing a mask.
  Control: A government or community acts to contain an epidemic, as by quarantine or lockdown.
  Cure: Someone is treated for a disease or recovers from it.
  Death: Someone dies of an infectious disease.

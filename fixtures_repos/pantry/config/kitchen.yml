oven:
  min_temperature: 50
  max_temprature: 250

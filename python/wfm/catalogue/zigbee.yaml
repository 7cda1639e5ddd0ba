description: Zigbee, Thread and other IEEE 802.15.4 at 2.4 GHz
parent: fsk
bands: [[2405M, 2480M]]
decoder: gr-ieee802-15-4
bandwidth: [1M, 3M]
duration: [2.5e-4, 0.02]
lowest_rate: 1.9M
hangover: 0
tried_on_air: true
evidence:  # two symbols of the preamble, whose O-QPSK is also an MSK
  - {symbol_rates: [2M], sync: ['0xC0EF5CD9C0EF5CD9'], period: 32}
colour: '#fff176'

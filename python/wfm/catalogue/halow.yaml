description: Wi-Fi HaLow, IEEE 802.11ah, in channels of 1 to 16 MHz
parent: ofdm
bands: [[863M, 868M], [902M, 928M]]
bandwidth: [600k, 17M]
duration: [2e-4, 1e9]
lowest_rate: 800k
hangover: 0
fills_band: true
colour: '#ffccbc'
evidence:
  - {subcarrier_spacings: [31250]}

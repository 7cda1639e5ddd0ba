description: Wi-Fi, IEEE 802.11 a, b, g, n and ax
parent: ofdm
other_families: [psk]
bands: [[2401M, 2495M], [5150M, 5895M], [5925M, 7125M]]
decoder: gr-ieee802-11
bandwidth: [6M, 170M]
duration: [1.6e-5, 1e9]  # packets may follow each other without a visible gap
lowest_rate: 4M
subcarrier_spacings: [78125]
hangover: 0
fills_band: true
tried_on_air: true
evidence:
  - {subcarrier_spacings: [312.5k]}
  # 802.11b's Barker code
  - {symbol_rates: [11M], demodulate: phase, sync: ['10110111000'], period: 11, spreading: true, family: psk}
colour: '#4fc3f7'

description: Wi-SUN utility networks, IEEE 802.15.4g, in OFDM or FSK
parent: ofdm
other_families: [fsk]
bands: [[863M, 876M], [902M, 928M]]
bandwidth: [35k, 1.4M]
duration: [2.5e-4, 1]
lowest_rate: 130k
hangover: 0.0002
report_interval: 1
evidence:
  - {subcarrier_spacings: [10416.67]}
  - family: fsk
    symbol_rates: [50k, 100k, 150k, 200k, 300k]
    preamble: '0101010101010101'
    sync: ['0x904E', '0x6F4E', '0x7A0E', '0x632D']
colour: '#c5e1a5'

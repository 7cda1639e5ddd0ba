description: DMR two-way radio
parent: fsk
bands: [[136M, 174M], [400M, 470M]]
decoder: DSD-FME or SDRTrunk
bandwidth: [3k, 16k]
duration: [0.008, 1e9]
burst_lengths: [0.0275, 0.029]
needs_evidence: true
tried_on_air: true
evidence:  # base station, mobile, and direct mode's two slots; the inverse of each marks data in place of voice
  - symbol_rates: [4800]
    levels: 4
    sync: ['0x755FD7DF75F7', '0x7F7D5DD57DFD', '0x5D577F7757FF', '0x7DFFD5F55D5F']
    period: 144
colour: '#4dd0e1'

description: GSM base stations and handsets
parent: fsk
bands: [[824M, 915M], [921M, 960M], [1710M, 1990M]]
decoder: gr-gsm
bandwidth: [110k, 420k]
duration: [4e-4, 1e9]
burst_lengths: [550e-6]
needs_evidence: true
tried_on_air: true
evidence:  # the eight training sequences and the dummy burst's, as they are after differential encoding
  - symbol_rates: [270833.33]
    sync: ['0110111001000110011011100', '0111011001100010011101100', '1100010011001110110001001',
           '1100100011011100110010001', '0010111100101100001011110', '1101001111010000110100111',
           '1110100001101001111010000', '0011000100110111001100010', '1001001110010011100100111']
    period: 156.25
colour: '#aed581'

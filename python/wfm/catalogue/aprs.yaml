description: APRS and other packet radio, 1200 Bd tones on narrow FM
parent: nfm
bands: [[144.38M, 144.4M], [144.79M, 144.81M], [145.165M, 145.185M], [145.815M, 145.835M]]
decoder: Dire Wolf
passband: 16k
bandwidth: [1.5k, 22k]
duration: [0.1, 1e9]
needs_evidence: true
evidence:  # four HDLC flags, in which a 0 is a change of tone
  - {symbol_rates: [1200], demodulate: audio, tones: [1200, 2200], differential: true, sync: ['0x81818181']}
colour: '#dce775'

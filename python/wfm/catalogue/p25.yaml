description: P25 phase 1 public-safety radio, in C4FM or CQPSK
parent: fsk
other_families: [psk]
bands: [[136M, 174M], [380M, 512M], [764M, 870M]]
decoder: OP25 or SDRTrunk
bandwidth: [3k, 16k]
duration: [0.008, 1e9]
needs_evidence: true
tried_on_air: true
evidence:  # both step the phase alike
  - {symbol_rates: [4800], levels: 4, sync: ['0x5575F5FF77FF'], period: 36}
  - {symbol_rates: [4800], levels: 4, sync: ['0x5575F5FF77FF'], period: 36, demodulate: phase-steps, family: psk}
colour: '#26c6da'

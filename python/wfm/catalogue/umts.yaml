description: UMTS (3G) base stations and handsets
parent: psk
bands: [[824M, 915M], [925M, 960M], [1850M, 1990M], [2110M, 2170M]]
bandwidth: [3.2M, 5.2M]
duration: [2e-3, 1e9]
needs_evidence: true
evidence:  # the chip rate
  - {symbol_rates: [3.84M], demodulate: phase}
colour: '#81c784'

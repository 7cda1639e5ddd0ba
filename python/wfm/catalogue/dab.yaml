description: DAB and DAB+ radio
parent: ofdm
bands: [[174M, 240M]]
decoder: welle.io
bandwidth: [1.2M, 1.8M]
duration: [0.01, 1e9]
needs_evidence: true
evidence:
  - {subcarrier_spacings: [1k]}
colour: '#9fa8da'

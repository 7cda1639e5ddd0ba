description: NB-IoT, one LTE resource block on a carrier of its own
parent: lte
bands: [[703M, 960M], [1710M, 1880M]]
decoder: srsRAN
bandwidth: [140k, 220k]
duration: [0.06, 1e9]  # longer than LTE stays on one block
needs_evidence: true
evidence:
  - {subcarrier_spacings: [15k]}
colour: '#ffcc80'

description: One carrier with phase-shift keying or QAM, as satellites and data links send it
is_family: true
decoder: gr-satellites or SatDump, if it is a satellite
duration: [2e-5, 1e9]
report_interval: 1
repeat_gap: 0.06
tried_on_air: true
colour: '#b9f6ca'

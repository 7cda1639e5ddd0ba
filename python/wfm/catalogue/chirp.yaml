description: A carrier that is swept, as sounders and jammers send it
is_family: true
bandwidth: [500, 1e9]
duration: [1e-4, 1e9]
report_interval: 1
colour: '#ffab91'

# Whatever has no name.
is_family: true
repeat_gap: 0.06
colour: '#ffffff'

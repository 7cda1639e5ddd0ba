id: wfm_classifier
label: WFM Classifier
category: '[WFM]'
flags: [python]

parameters:
- id: model
  label: Model
  dtype: enum
  options: [technology, short-range, long-range, modulation, paper, file]
  option_labels: [Technology, Short-range, Long-range, Modulation, Paper, From a file]
- id: model_file
  label: Model File
  dtype: file_open
  default: ''
  hide: ${ 'none' if model == 'file' else 'all' }
- id: update_interval
  label: Update Interval (s)
  dtype: real
  default: '0'
  category: Advanced
  hide: part

inputs:
- label: scores
  domain: stream
  dtype: float
  vlen: 256

outputs:
- domain: message
  id: events
  optional: true

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ update_interval >= 0 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.classifier(
        ${ model_file if model == 'file' else repr(str(model)) },
        update_interval=${update_interval},
    )

documentation: |
  Pools the scores from WFM PI-MLP into events: one for a burst, regular updates for a continuous
  signal, none for noise. All three blocks must be set to the same model.

  Update Interval: how often a continuous signal is reported; 0 leaves it to the model.

file_format: 1

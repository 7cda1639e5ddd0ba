id: wfm_pdu_classifier
label: WFM PDU Classifier
category: '[WFM]'
flags: [python]

parameters:
- id: model
  label: Model
  dtype: enum
  options: [technology, short-range, long-range, modulation, paper, uwb, file]
  option_labels: [Technology, Short-range, Long-range, Modulation, Paper, UWB, From a file]
- id: model_file
  label: Model File
  dtype: file_open
  default: ''
  hide: ${ 'none' if model == 'file' else 'all' }
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: provider
  label: Execution Provider
  dtype: string
  default: cpu
  options: [cpu, cuda, tensorrt]
  option_labels: [CPU, CUDA, TensorRT]
  category: Advanced
  hide: part

inputs:
- domain: message
  id: pdus
  optional: false

outputs:
- domain: message
  id: pdus
  optional: true
- domain: message
  id: events
  optional: true

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.pdu_classifier(
        ${ model_file if model == 'file' else repr(str(model)) },
        samp_rate=${samp_rate},
        provider=${provider},
    )
  callbacks:
  - set_samp_rate(${samp_rate})

documentation: |
  Names a burst, or a UWB impulse response, that arrives as a PDU. The PDU goes on with label, confidence,
  family and measurements added to its metadata; events carries that metadata alone.

  Sample Rate is for PDUs without a sample_rate of their own; 0 if it is unknown.

file_format: 1

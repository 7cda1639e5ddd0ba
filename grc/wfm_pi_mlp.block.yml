id: wfm_pi_mlp
label: WFM PI-MLP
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
- id: window
  label: Window (samples)
  dtype: int
  default: '4096'
  hide: ${ 'part' if model == 'file' else 'all' }
- id: embeddings
  label: Output Embeddings
  dtype: bool
  default: 'False'
  hide: part
- id: embedding_length
  label: Embedding Length
  dtype: int
  default: '64'
  hide: ${ 'part' if model == 'file' and embeddings else 'all' }
- id: provider
  label: Execution Provider
  dtype: string
  default: cpu
  options: [cpu, cuda, tensorrt]
  option_labels: [CPU, CUDA, TensorRT]
  category: Advanced
  hide: part

inputs:
- domain: stream
  dtype: complex
  vlen: ${ window if model == 'file' else 128 if model == 'modulation' else 4096 }

outputs:
- label: scores
  domain: stream
  dtype: float
  vlen: 256
- label: embedding
  domain: stream
  dtype: float
  vlen: '${ embedding_length if model == ''file'' else {''paper'': 128, ''modulation'': 68}.get(model, 64) }'
  hide: ${ not embeddings }

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.pi_mlp(
        ${ model_file if model == 'file' else repr(str(model)) },
        embeddings=${embeddings},
        provider=${provider},
    )

documentation: |
  Normalises each window from WFM Patch Vectorizer and runs the network on it. All three blocks
  must be set to the same model.

  scores: starts with the probability of each of the model's labels and then of unknown; the rest
  is for WFM Classifier.

file_format: 1

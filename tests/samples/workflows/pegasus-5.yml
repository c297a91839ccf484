pegasus: "5.0"
name: diamond
x-defaults: &align {type: job, name: align}
transformationCatalog:
  transformations:
    - name: merge
      profiles: {pegasus: {runtime: 4}}
replicaCatalog:
  replicas:
    - {lfn: hits-c, metadata: {size: 40}}
jobs:
  - type: job
    id: a
    name: split
    profiles:
      pegasus:
        runtime: "1.5"
    uses:
      - {lfn: left, type: output, size: 100}
      - lfn: right
        type: output
        metadata: {size: "200"}
  - <<: *align
    id: b
    profiles: {pegasus: {job.runtime: 20}}
    uses: [{lfn: left, type: input}, {lfn: hits-b, type: output, size: 30}]
  - <<: *align
    id: c
    metadata: {time: 30}
    profiles: {pegasus: {cores: 2}}
    uses: [{lfn: right, type: input}, {lfn: hits-c, type: output}]
  - type: job
    id: d
    name: merge
    uses: [{lfn: hits-b, type: input}, {lfn: hits-c, type: input}, {lfn: state, type: checkpoint}]
jobDependencies:
  - {id: a, children: [b, c]}
  - {id: b, children: &last [d]}
  - {id: c, children: *last}

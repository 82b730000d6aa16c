format: 1
sources:
- name: upstream
  git: UPSTREAM_URL
  ref: v1
- name: local
  folder: local

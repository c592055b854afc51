name: library
profile: library
vars:
  days_back: 4

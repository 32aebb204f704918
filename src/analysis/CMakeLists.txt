vkbench_library(analysis
  SOURCES
    compare/ab.cpp compare/changes.cpp compare/comparison.cpp compare/disturbance.cpp
    compare/pairing.cpp compare/terms.cpp compare/time_verdict.cpp
    history/drift.cpp history/history.cpp
    offload/jobs.cpp offload/offload.cpp
    ranking/fastest.cpp ranking/ranking.cpp ranking/shortlist.cpp ranking/sweeps.cpp
    roofline/device_profile.cpp roofline/memory_curve.cpp roofline/roofline.cpp
  USES data stats)

vkbench_library(analysis
  SOURCES
    baseline.cpp changes.cpp comparison.cpp device_profile.cpp disturbance.cpp drift.cpp duel.cpp
    finals.cpp history.cpp memory_curve.cpp offload.cpp pairing.cpp race.cpp ranking.cpp ratio.cpp
    reading.cpp roofline.cpp standings.cpp stat_changes.cpp steps.cpp sweeps.cpp terms.cpp
    time_verdict.cpp turns.cpp
  USES core)

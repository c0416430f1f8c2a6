"""The labels and errors of the course's probes, whose own source no catalogue reads."""

from mfcourse.language import N_

PROBE_WORDS = (
    N_("shapes"),
    N_("penalty"),
    N_("product"),
    N_("fit returns self"),
    N_("b_u is off by"),
    N_("b_i is off by"),
    N_("P is off by"),
    N_("Q is off by"),
    N_("P and Q start at zero, so their updates cannot be seen. See 8.1."),
)

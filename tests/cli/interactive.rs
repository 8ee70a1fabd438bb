//! Problems with an interactor.

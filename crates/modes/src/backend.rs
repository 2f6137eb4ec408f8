//! Choosing the instruction set for a mode's own work.

use cipher_glue::InitError;
use cipher_lanes::{Backend, Cpu};

/// A mode with vector code of its own, for its counters, masks and XORs.
///
/// A mode takes the fastest backend that the processor has, unless it is given another here. The
/// cipher has its own backend, which its `new_on` chooses. Every choice gives the same bytes.
///
/// ```
/// use modes_simd::{Backend, ChooseBackend, InitError, Xts, zeroize_stack_after};
/// use twofish_simd::Twofish;
///
/// for backend in Backend::available() {
///     zeroize_stack_after(|| {
///         let cipher = |key| Twofish::new_on(backend, key);
///         let xts = Xts::new(cipher(&[1; 32])?, cipher(&[2; 32])?).on(backend)?;
///         assert_eq!(xts.backend(), backend);
///         Ok::<(), InitError>(())
///     })?;
/// }
/// # Ok::<(), InitError>(())
/// ```
pub trait ChooseBackend: Sized {
    /// The backend that does the mode's own work.
    fn backend(&self) -> Backend;

    /// Moves the mode's own work to `backend`.
    ///
    /// # Errors
    ///
    /// If the processor or this build lacks the backend. The mode is then as it was.
    fn set_backend(&mut self, backend: Backend) -> Result<(), InitError>;

    /// Returns the mode with its own work moved to `backend`.
    ///
    /// # Errors
    ///
    /// If the processor or this build lacks the backend.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn on(mut self, backend: Backend) -> Result<Self, InitError> {
        self.set_backend(backend)?;
        Ok(cipher_glue::consume!(self))
    }
}

/// The backend of a mode. The default is looked up only when vector code is about to run, so that
/// setting a mode up for one block of AES costs nothing more.
#[derive(Clone, Copy, Default)]
pub struct Choice(pub Option<Cpu>);

impl Choice {
    #[inline]
    pub fn cpu(self) -> Cpu {
        self.0.unwrap_or_else(Cpu::best)
    }
}

/// Writes the methods of [`ChooseBackend`], given the path from `self` to a [`Choice`].
macro_rules! backend_methods {
    ($($field:tt).+) => {
        #[inline]
        fn backend(&self) -> $crate::Backend {
            self.$($field).+.cpu().backend()
        }

        #[inline]
        fn set_backend(&mut self, backend: $crate::Backend) -> Result<(), $crate::InitError> {
            self.$($field).+ = $crate::backend::Choice(Some(cipher_lanes::Cpu::new(backend)?));
            Ok(())
        }
    };
}

pub(crate) use backend_methods;

//! Taking problems from the Competitive Companion browser extension.

mod parsed;
mod server;

pub use parsed::{Parsed, Stored};
pub use server::{Delivery, bind, serve};

//! Sources and manifests as people save them.

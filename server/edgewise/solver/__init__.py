"""Turns traced decisions into candidate inputs. Knows no source language."""

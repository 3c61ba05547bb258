name: second-user
version: 1.0.0
description: Lets a second person sign in to the dashboard, since Hermes' own password sign-in has one account.

# A twin sets `needed` to false, to switch steps of its task's set-up on or off.
needed: true
handled: {if: $needed, then: false, else: true}
days_ahead: {random: [2, 4]}
later_day: {add: [$today 00:00, {multiply: [$days_ahead, 1440]}]}
topic: {pick: [Budget review, Planning call, Handover, Quarterly check-in, Rota meeting]}

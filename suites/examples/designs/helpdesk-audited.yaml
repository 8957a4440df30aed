# The first three edits that an audit of the help desk gave, made before any held-out case was asked with them.
design:
  remove: [fetch_ticket]
  add:
    - name: get_volume
      description: "Get the ticket volume report. Not for this: List open tickets. Use list_open_tickets for that."
      parameters: {"type": "object", "properties": {"period": {"type": "string", "enum": ["day", "week", "month"]}}, "required": ["period"]}
    - name: get_ticket
      description: "Get a ticket's subject, status and requester. Do not use it for a request that is not about one particular ticket."
      parameters: {"type": "object", "properties": {"ticket_id": {"type": "integer", "description": "Ticket number"}}, "required": ["ticket_id"]}

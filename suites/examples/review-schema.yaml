# Structured output by a response schema: the reply itself must be JSON that fits.
name: review-schema
system: Extract the facts from a film review.
response_schema:
  name: film_review
  strict: true
  schema:
    type: object
    properties:
      title: {type: string, description: The film's title.}
      rating: {type: integer, description: Stars out of five.}
      sentiment: {type: string, enum: [positive, mixed, negative]}
    required: [title, rating, sentiment]
    additionalProperties: false
cases:
  - id: praise
    prompt: 'A positive review of "Metropolis": still dazzling, 5 stars.'
    output: {title: {$text: Metropolis}, rating: 5, sentiment: positive}
  - id: complaint
    prompt: '"Nosferatu" bored me stiff and I left early. 1 star.'
    output: {title: {$text: Nosferatu}, rating: 1, sentiment: negative}
